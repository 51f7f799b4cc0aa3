<configuration>
  <include resource="logback-appenders.xml"/>
  <root level="INFO">
    <appender-ref ref="file"/>
    <appender-ref ref="errors"/>
  </root>
</configuration>
