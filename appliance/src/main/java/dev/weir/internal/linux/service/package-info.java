/** What a service owes its manager: readiness, a watchdog, and an ear for SIGHUP. */
@NullMarked
package dev.weir.internal.linux.service;

import org.jspecify.annotations.NullMarked;
