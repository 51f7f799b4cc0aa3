<configuration>
  <include resource="logback-appenders.xml"/>
  <appender name="async" class="ch.qos.logback.classic.AsyncAppender">
    <filter class="tuning.LineCounts$Offered"/>
    <appender-ref ref="file"/>
    <neverBlock>true</neverBlock>
  </appender>
  <root level="INFO">
    <appender-ref ref="async"/>
    <appender-ref ref="errors"/>
  </root>
</configuration>
