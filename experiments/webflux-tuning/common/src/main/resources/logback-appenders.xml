<included>
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${LOADBEARING_TMP}/ads.log</file>
    <filter class="tuning.LineCounts$Written"/>
    <encoder>
      <pattern>%d %-5level [%thread] %logger{36} - %msg%n</pattern>
    </encoder>
    <!-- Two files of about 2 MB, so that the first rollover comes in the warm-up.
         Left alone, Logback looks at the size only once a minute. -->
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>2MB</maxFileSize>
      <checkIncrement>100 milliseconds</checkIncrement>
    </triggeringPolicy>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${LOADBEARING_TMP}/ads.%i.log</fileNamePattern>
      <maxIndex>1</maxIndex>
    </rollingPolicy>
  </appender>

  <!-- So that a failed start says why. -->
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <filter class="ch.qos.logback.classic.filter.ThresholdFilter">
      <level>ERROR</level>
    </filter>
    <encoder>
      <pattern>%msg%n%rEx{3}</pattern>
    </encoder>
  </appender>
</included>
