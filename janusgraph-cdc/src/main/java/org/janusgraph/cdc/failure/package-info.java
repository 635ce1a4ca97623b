/** The kinds of failure, each with its own answer: wait for an outage, set aside what is unreadable. */
package org.janusgraph.cdc.failure;
