package members.r2dbc;

import org.springframework.data.r2dbc.repository.Query;
import org.springframework.data.repository.Repository;
import reactor.core.publisher.Mono;

interface MemberRepository extends Repository<MemberRow, String> {
  @Query("SELECT id FROM member WHERE number = :number AND SLEEP(wait_s) = 0")
  Mono<String> idOf(String number);
}
