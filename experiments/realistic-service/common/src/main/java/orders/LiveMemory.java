package orders;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * The memory that the JVM needs: its heap after a full collection, and what is resident outside the
 * heap. Resident memory as a whole would mostly show how large a heap it was given.
 */
@RestController
public class LiveMemory {
  private static final Pattern G1_HEAP =
      Pattern.compile("\\[0x(\\p{XDigit}+), 0x(\\p{XDigit}+)\\)");
  private static final Pattern MAPPING =
      Pattern.compile("^(\\p{XDigit}+)-.*?^Rss: +(\\d+) kB", Pattern.MULTILINE | Pattern.DOTALL);

  @GetMapping("/memory")
  Map<String, Double> memory() throws IOException, JMException {
    ManagementFactory.getMemoryMXBean().gc();
    long heapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    // What the compiler has freed is otherwise still resident.
    diagnose("systemTrimNativeHeap");
    return Map.of("liveMb", (heapBytes / 1024.0 + residentKbOutsideHeap()) / 1024);
  }

  private static long residentKbOutsideHeap() throws IOException, JMException {
    Matcher heap = G1_HEAP.matcher(diagnose("gcHeapInfo"));
    if (!heap.find()) {
      throw new IllegalStateException("Only G1's heap can be told from the rest");
    }
    return MAPPING
        .matcher(Files.readString(Path.of("/proc/self/smaps")))
        .results()
        .filter(
            mapping -> {
              long start = address(mapping.group(1));
              return start < address(heap.group(1)) || start >= address(heap.group(2));
            })
        .mapToLong(mapping -> Long.parseLong(mapping.group(2)))
        .sum();
  }

  private static long address(String hex) {
    return Long.parseUnsignedLong(hex, 16);
  }

  private static String diagnose(String command) throws JMException {
    var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    return (String)
        ManagementFactory.getPlatformMBeanServer().invoke(commands, command, null, null);
  }
}
