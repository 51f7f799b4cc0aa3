package members.http;

import java.util.concurrent.RejectedExecutionException;
import members.MemberNumber;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

@RestControllerAdvice
public class Refusals {
  @ExceptionHandler
  ProblemDetail malformed(MemberNumber.MalformedException cause) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, cause.getMessage());
  }

  @ExceptionHandler({DataAccessException.class, RejectedExecutionException.class})
  ProblemDetail unavailable() {
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.SERVICE_UNAVAILABLE, "The database cannot answer.");
  }
}
