package orders;

public record Discount(int percent) {}
