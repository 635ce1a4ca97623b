/** Keeps what could not be indexed, until a person has dealt with it. */
package org.janusgraph.cdc.deadletter;
