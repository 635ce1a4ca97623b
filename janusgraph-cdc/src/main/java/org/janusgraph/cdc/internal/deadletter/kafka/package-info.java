/** Dead letters in a Kafka topic. */
package org.janusgraph.cdc.internal.deadletter.kafka;
