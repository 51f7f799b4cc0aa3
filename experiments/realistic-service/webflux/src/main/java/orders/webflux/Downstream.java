package orders.webflux;

import orders.Customer;
import orders.Discount;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

@Component
class Downstream {
  private final WebClient customers;
  private final WebClient pricing;

  Downstream(
      WebClient client,
      @Value("http://${CUSTOMERS_ADDR}") String customersUrl,
      @Value("http://${PRICING_ADDR}") String pricingUrl) {
    customers = client.mutate().baseUrl(customersUrl).build();
    pricing = client.mutate().baseUrl(pricingUrl).build();
  }

  Mono<Customer> customer(long id) {
    return customers.get().uri("/customers/{id}", id).retrieve().bodyToMono(Customer.class);
  }

  Mono<Discount> discount(Customer customer) {
    return pricing
        .get()
        .uri("/discounts/{tier}", customer.tier())
        .retrieve()
        .bodyToMono(Discount.class);
  }
}
