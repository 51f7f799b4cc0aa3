package members.jpa;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "member")
class MemberEntity {
  @Id String number;

  @Column(name = "id")
  String memberId;

  @Column(name = "wait_s")
  double waitS;
}
