package io.fieldforge.server;

import io.fieldforge.InvalidInputException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;

/**
 * Where a server listens, and its bounds.
 *
 * @param port 0 takes a free one
 * @param token what requests must bear; any host but loopback needs one
 * @param queue the most jobs of one circuit that wait or run
 * @param timeout the longest that a job may run
 * @param insecure whether a key whose secret is known verifies and exports
 */
public record ServerSettings(
        String host, int port, Optional<String> token, int queue, Duration timeout, boolean insecure) {
    private static final int MAX_PORT = 65_535;

    /** Refuses what is out of range. */
    public ServerSettings {
        if (port < 0 || port > MAX_PORT || queue < 1 || !timeout.isPositive()) {
            throw new InvalidInputException(
                    "the port is from 0 to " + MAX_PORT + ", and the queue and the timeout are at least 1");
        }
    }

    /** The name is looked up once, so the address that is checked is the one that is bound. */
    InetAddress checkedAddress() {
        try {
            InetAddress address = InetAddress.getByName(host);
            if (!address.isLoopbackAddress() && token.isEmpty()) {
                throw new InvalidInputException(
                        host + " is not loopback, so it needs a bearer token: set FIELDFORGE_TOKEN");
            }
            return address;
        } catch (UnknownHostException e) {
            throw new InvalidInputException("there is no host " + host);
        }
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return "settings for " + host + ":" + port;
    }
}
