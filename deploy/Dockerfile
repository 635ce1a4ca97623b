# After `mvn -DskipTests package`:
#   docker build -f deploy/Dockerfile -t janusgraph-cdc janusgraph-cdc-dist/target/janusgraph-cdc
#   docker run -v "$PWD/conf:/etc/janusgraph-cdc:ro" janusgraph-cdc
# To reach the probes from outside the container, set cdc.http.host=0.0.0.0.
FROM eclipse-temurin:17-jre
COPY . /opt/janusgraph-cdc
RUN useradd --system --uid 10001 --create-home janusgraph-cdc
USER 10001
ENTRYPOINT ["/opt/janusgraph-cdc/bin/janusgraph-cdc"]
CMD ["run", "/etc/janusgraph-cdc/cdc.properties"]
