/**
 * The dashboard, the HTTP API and the metrics: a process of its own, which knows the bridge only by
 * its control socket and its run folder.
 */
@NullMarked
package dev.weir.internal.web;

import org.jspecify.annotations.NullMarked;
