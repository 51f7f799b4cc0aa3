package tuning;

public record AdKey(String code) {
  public String inRedis() {
    return "ad:" + code;
  }
}
