package orders;

import java.util.List;

public record NewOrder(String reference, List<Item> items) {
  public record Item(int productId, int quantity) {}

  public NewOrder {
    if (reference == null || items == null || items.isEmpty()) {
      throw new IllegalArgumentException("An order needs a reference and an item");
    }
    if (items.stream().anyMatch(item -> item.quantity() <= 0)) {
      throw new IllegalArgumentException("A quantity must be above 0");
    }
  }

  public Integer[] productIds() {
    return items.stream().map(Item::productId).toArray(Integer[]::new);
  }

  public Integer[] quantities() {
    return items.stream().map(Item::quantity).toArray(Integer[]::new);
  }
}
