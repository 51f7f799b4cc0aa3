package members.netty;

import members.AsyncMembers;
import members.Member;
import members.MemberNumber;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class Routes {
  private final AsyncMembers members;

  Routes(AsyncMembers members) {
    this.members = members;
  }

  @GetMapping("/members/{number}")
  Mono<ResponseEntity<Member>> find(@PathVariable String number) {
    return Mono.fromFuture(members.find(new MemberNumber(number))).map(ResponseEntity::of);
  }
}
