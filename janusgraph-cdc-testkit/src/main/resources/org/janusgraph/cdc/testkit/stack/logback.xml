<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The stack reads Debezium's log to learn when it knows a keyspace or table. -->
  <root level="INFO">
    <appender-ref ref="out"/>
  </root>
</configuration>
