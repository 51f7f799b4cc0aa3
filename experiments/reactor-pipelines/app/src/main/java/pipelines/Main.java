package pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import pipelines.rig.Load;
import pipelines.rig.Pipeline;
import pipelines.rig.Shape;
import pipelines.rig.Trial;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Answers the harness's self-driving protocol for the pipeline class that the argument names. */
public final class Main {
  private static final JsonMapper JSON = new JsonMapper();

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Pipeline pipeline =
        Class.forName("pipelines.variants." + args[0])
            .asSubclass(Pipeline.class)
            .getConstructor()
            .newInstance();
    Shape shape =
        new Shape(Integer.parseInt(env("WINDOW")), Integer.parseInt(env("FINAL_THREADS")));

    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Trial trial = null;
    for (String line; (line = commands.readLine()) != null; ) {
      JsonNode command = JSON.readTree(line);
      Map<String, ?> answer =
          switch (command.path("do").asString()) {
            case "start" -> {
              trial = new Trial(pipeline, shape, loadOf(command));
              yield Map.of();
            }
            case "sample" -> trial.sample();
            case "finish" -> trial.finish().map(why -> Map.of("problem", why)).orElse(Map.of());
            default -> throw new IllegalArgumentException("Unknown command: " + line);
          };
      System.out.println(JSON.writeValueAsString(answer));
    }
    System.exit(0);
  }

  private static Load loadOf(JsonNode start) {
    boolean paced = start.path("model").asString().equals("rate");
    return new Load(
        paced ? start.path("load").asDouble() : Load.ON_DEMAND,
        start.path("items").asLong(Long.MAX_VALUE),
        Arrays.stream(env("MOST_DELAYS_MS").split(",")).map(Integer::valueOf).toList(),
        Long.parseLong(env("LOADBEARING_SEED")));
  }

  private static String env(String name) {
    return Objects.requireNonNull(System.getenv(name), "The environment lacks " + name);
  }

  private Main() {}
}
