package concurrency;

import java.time.LocalDateTime;

public record Note(long id, String title, String body, LocalDateTime createdAt) {}
