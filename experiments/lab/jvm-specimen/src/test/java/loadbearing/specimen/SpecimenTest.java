package loadbearing.specimen;

import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.web.reactive.server.WebTestClient;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class SpecimenTest {
  @LocalServerPort private int port;

  @Test
  void answersOkOverHttp() {
    var client = WebTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port).build();

    var response = client.get().uri("/ok").exchange();

    response.expectStatus().isOk().expectBody(String.class).isEqualTo("ok");
  }
}
