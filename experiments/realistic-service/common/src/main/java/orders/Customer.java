package orders;

public record Customer(long id, String name, String tier) {}
