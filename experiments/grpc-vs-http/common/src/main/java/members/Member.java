package members;

public record Member(String id) {}
