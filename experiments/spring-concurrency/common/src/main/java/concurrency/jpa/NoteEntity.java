package concurrency.jpa;

import concurrency.Draft;
import concurrency.Note;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

@Entity
@Table(name = "note")
class NoteEntity {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private Long id;

  private String title;
  private String body;
  private LocalDateTime createdAt;

  protected NoteEntity() {}

  NoteEntity(Draft draft) {
    title = draft.title();
    body = draft.body();
    createdAt = LocalDateTime.now(ZoneOffset.UTC);
  }

  Note toNote() {
    return new Note(id, title, body, createdAt);
  }
}
