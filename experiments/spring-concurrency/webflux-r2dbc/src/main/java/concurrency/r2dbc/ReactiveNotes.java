package concurrency.r2dbc;

import concurrency.Draft;
import concurrency.Note;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Spring Data R2DBC as it comes: no thread waits, and no transaction is opened. */
@RestController
class ReactiveNotes {
  private final NoteRepository repository;

  ReactiveNotes(NoteRepository repository) {
    this.repository = repository;
  }

  @GetMapping("/notes/{id}")
  Mono<ResponseEntity<Note>> find(@PathVariable long id) {
    return repository.findById(id).map(NoteRow::toNote).singleOptional().map(ResponseEntity::of);
  }

  @PostMapping("/notes")
  @ResponseStatus(HttpStatus.CREATED)
  Mono<Note> add(@RequestBody Draft draft) {
    return repository.save(NoteRow.of(draft)).map(NoteRow::toNote);
  }
}
