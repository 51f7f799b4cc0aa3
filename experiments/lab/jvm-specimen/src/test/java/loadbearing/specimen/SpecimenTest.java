package loadbearing.specimen;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.web.reactive.server.WebTestClient;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class SpecimenTest {
  @LocalServerPort private int port;

  private WebTestClient client() {
    return WebTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port).build();
  }

  @Test
  void answersOkAfterItsWork() {
    var response = client().get().uri("/work/1000").exchange();

    response.expectStatus().isOk().expectBody(String.class).isEqualTo("ok");
  }

  @Test
  void addsIdleThreads() {
    client().post().uri("/threads/7").exchange().expectStatus().isOk();

    var threads = Thread.getAllStackTraces().keySet();
    assertThat(threads).filteredOn(thread -> thread.getName().equals("idle")).hasSize(7);
  }
}
