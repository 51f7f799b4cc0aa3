package members.jpa;

import java.util.Optional;
import members.Member;
import members.MemberNumber;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** A declared query opens no transaction, so a lookup is one round trip, as it is with R2DBC. */
@EntityScan
@EnableJpaRepositories
public class JpaMembers {
  private final MemberRepository repository;

  JpaMembers(MemberRepository repository) {
    this.repository = repository;
  }

  public Optional<Member> find(MemberNumber number) {
    return repository.idOf(number.digits()).map(Member::new);
  }
}
