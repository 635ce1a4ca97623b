/** Sends the connector's records, and tells when Kafka has them all. */
package org.janusgraph.cdc.capture.kafka;
