package concurrency.offloop;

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
import reactor.core.scheduler.Schedulers;

/** Waits for the database on threads that are there to wait. */
@RestController
public class NotesOffLoop {
  private final Notes notes;

  NotesOffLoop(Notes notes) {
    this.notes = notes;
  }

  @GetMapping("/notes/{id}")
  Mono<ResponseEntity<Note>> find(@PathVariable long id) {
    return Mono.fromCallable(() -> ResponseEntity.of(notes.find(id)))
        .subscribeOn(Schedulers.boundedElastic());
  }

  @PostMapping("/notes")
  @ResponseStatus(HttpStatus.CREATED)
  Mono<Note> add(@RequestBody Draft draft) {
    return Mono.fromCallable(() -> notes.add(draft)).subscribeOn(Schedulers.boundedElastic());
  }
}
