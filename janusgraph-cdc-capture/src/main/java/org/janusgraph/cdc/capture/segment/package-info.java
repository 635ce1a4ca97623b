/** The files in {@code cdc_raw}, and how much of each Kafka has. */
package org.janusgraph.cdc.capture.segment;
