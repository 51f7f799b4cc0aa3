package concurrency.jpa;

import concurrency.Draft;
import concurrency.Note;
import concurrency.Notes;
import java.util.Optional;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** Spring Data JPA as it comes: each call is a transaction, which takes several round trips. */
@EntityScan
@EnableJpaRepositories
public class JpaNotes implements Notes {
  private final NoteRepository repository;

  JpaNotes(NoteRepository repository) {
    this.repository = repository;
  }

  @Override
  public Optional<Note> find(long id) {
    return repository.findById(id).map(NoteEntity::toNote);
  }

  @Override
  public Note add(Draft draft) {
    return repository.save(new NoteEntity(draft)).toNote();
  }
}
