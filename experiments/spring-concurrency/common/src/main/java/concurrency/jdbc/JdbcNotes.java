package concurrency.jdbc;

import concurrency.Draft;
import concurrency.Note;
import concurrency.Notes;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One statement needs no transaction around it, so each call is one round trip. */
public class JdbcNotes implements Notes {
  private static final RowMapper<Note> NOTE =
      (row, number) ->
          new Note(
              row.getLong("id"),
              row.getString("title"),
              row.getString("body"),
              row.getObject("created_at", LocalDateTime.class));

  private final JdbcClient database;

  JdbcNotes(JdbcClient database) {
    this.database = database;
  }

  @Override
  public Optional<Note> find(long id) {
    return database.sql("SELECT * FROM note WHERE id = ?").param(id).query(NOTE).optional();
  }

  @Override
  public Note add(Draft draft) {
    return database
        .sql("INSERT INTO note (title, body, created_at) VALUES (?, ?, ?) RETURNING *")
        .params(draft.title(), draft.body(), LocalDateTime.now(ZoneOffset.UTC))
        .query(NOTE)
        .single();
  }
}
