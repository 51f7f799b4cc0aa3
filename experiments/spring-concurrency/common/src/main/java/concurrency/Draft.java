package concurrency;

public record Draft(String title, String body) {
  private static final int MAX_LENGTH = 255;

  public Draft {
    if (title == null || body == null || Math.max(title.length(), body.length()) > MAX_LENGTH) {
      throw new IllegalArgumentException("A note needs a title and a body of up to 255 characters");
    }
  }
}
