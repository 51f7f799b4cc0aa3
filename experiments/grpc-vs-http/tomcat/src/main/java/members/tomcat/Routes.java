package members.tomcat;

import members.Member;
import members.MemberNumber;
import members.jpa.JpaMembers;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Routes {
  private final JpaMembers members;

  Routes(JpaMembers members) {
    this.members = members;
  }

  @GetMapping("/members/{number}")
  ResponseEntity<Member> find(@PathVariable String number) {
    return ResponseEntity.of(members.find(new MemberNumber(number)));
  }
}
