package tuning.webflux.inspect;

import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingMethod;

/** Installs BlockHound. It records each call, since throwing would hide all but the first. */
@Component
@Profile("blockhound")
class Hound {
  private final Findings findings;

  Hound(Findings findings, @Value("${hound.logging:false}") boolean watchLogging) {
    this.findings = findings;
    BlockHound.Builder hound = BlockHound.builder().loadIntegrations();
    if (watchLogging) {
      // One of BlockHound's own integrations allows whatever Logback's appenders do.
      hound.disallowBlockingCallsInside("ch.qos.logback.classic.Logger", "callAppenders");
    }
    hound.blockingMethodCallback(this::add).install();
  }

  private void add(BlockingMethod method) {
    List<String> stack =
        Findings.framesOf(new Throwable()).stream()
            .dropWhile(frame -> !frame.startsWith(method.getClassName() + "."))
            .toList();
    String caller =
        stack.stream()
            .filter(frame -> !frame.matches("(java|jdk|sun)\\..*"))
            .findFirst()
            .orElse("");
    findings.add(method.getClassName() + "." + method.getName() + ", from " + caller, stack);
  }
}
