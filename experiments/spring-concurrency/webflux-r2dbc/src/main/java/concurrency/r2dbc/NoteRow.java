package concurrency.r2dbc;

import concurrency.Draft;
import concurrency.Note;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;

@Table("note")
record NoteRow(@Id Long id, String title, String body, LocalDateTime createdAt) {
  static NoteRow of(Draft draft) {
    return new NoteRow(null, draft.title(), draft.body(), LocalDateTime.now(ZoneOffset.UTC));
  }

  Note toNote() {
    return new Note(id, title, body, createdAt);
  }
}
