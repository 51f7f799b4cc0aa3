package concurrency.mvc;

import concurrency.Draft;
import concurrency.Note;
import concurrency.Notes;
import concurrency.Work;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** A thread for each request. One property decides whether it is a platform or a virtual one. */
@RestController
class Routes {
  private final Notes notes;

  Routes(Notes notes) {
    this.notes = notes;
  }

  @GetMapping("/notes/{id}")
  ResponseEntity<Note> find(@PathVariable long id) {
    return ResponseEntity.of(notes.find(id));
  }

  @PostMapping("/notes")
  @ResponseStatus(HttpStatus.CREATED)
  Note add(@RequestBody Draft draft) {
    return notes.add(draft);
  }

  @GetMapping("/reverse/{text}")
  String reverse(@PathVariable String text) {
    return Work.reverse(text);
  }

  @GetMapping("/primes/{limit}")
  String primes(@PathVariable int limit, @RequestParam(defaultValue = "false") boolean yielding) {
    return String.valueOf(Work.countPrimes(limit, yielding));
  }

  @GetMapping("/sleep/{ms}")
  String sleep(@PathVariable long ms) throws InterruptedException {
    Thread.sleep(ms);
    return "ok";
  }
}
