package tuning;

public record Ad(String code, String headline, String link, int bidCents) {}
