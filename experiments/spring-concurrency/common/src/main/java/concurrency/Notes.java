package concurrency;

import java.util.Optional;

/** Blocking access to the table. */
public interface Notes {
  Optional<Note> find(long id);

  Note add(Draft draft);
}
