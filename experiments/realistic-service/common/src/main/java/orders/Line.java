package orders;

public record Line(int productId, String name, String summary, int quantity, int priceCents) {}
