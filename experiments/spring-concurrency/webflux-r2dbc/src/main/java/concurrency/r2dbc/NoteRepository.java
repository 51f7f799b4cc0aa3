package concurrency.r2dbc;

import org.springframework.data.repository.reactive.ReactiveCrudRepository;

interface NoteRepository extends ReactiveCrudRepository<NoteRow, Long> {}
