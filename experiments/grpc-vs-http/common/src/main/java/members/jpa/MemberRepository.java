package members.jpa;

import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface MemberRepository extends Repository<MemberEntity, String> {
  @Query(
      "select memberId from MemberEntity where number = :number and function('sleep', waitS) = 0")
  Optional<String> idOf(String number);
}
