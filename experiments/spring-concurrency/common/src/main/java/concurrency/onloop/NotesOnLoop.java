package concurrency.onloop;

import concurrency.Draft;
import concurrency.Note;
import concurrency.Notes;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**
 * A deliberate mistake: this waits for the database on the event loop, where nothing else runs
 * meanwhile.
 */
@RestController
public class NotesOnLoop {
  private final Notes notes;

  NotesOnLoop(Notes notes) {
    this.notes = notes;
  }

  @GetMapping("/notes/{id}")
  Mono<ResponseEntity<Note>> find(@PathVariable long id) {
    return Mono.just(ResponseEntity.of(notes.find(id)));
  }

  @PostMapping("/notes")
  @ResponseStatus(HttpStatus.CREATED)
  Mono<Note> add(@RequestBody Draft draft) {
    return Mono.just(notes.add(draft));
  }
}
