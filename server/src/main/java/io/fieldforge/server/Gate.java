package io.fieldforge.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/** Decides who may ask. */
record Gate(ServerSettings settings) {
    private static final String SCHEME = "Bearer ";
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[[0:]*:1]");

    /** Without a token, a web page in a local browser must not get in: neither by a name of its own that leads here, nor by its origin. */
    void admit(Request request) {
        if (settings.token().isPresent()) {
            String given = Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "");
            if (!given.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                    || !MessageDigest.isEqual(
                            given.substring(SCHEME.length()).getBytes(UTF_8),
                            settings.token().get().getBytes(UTF_8))) {
                throw new Refusal(HttpStatus.UNAUTHORIZED_401, "the bearer token is missing or wrong");
            }
        } else if (!isLocal(Request.getServerName(request))
                || request.getHeaders().contains(HttpHeader.ORIGIN)) {
            throw new Refusal(
                    HttpStatus.FORBIDDEN_403,
                    "without a token, the server answers only to a loopback name, and to no web page");
        }
    }

    private boolean isLocal(String name) {
        return LOOPBACK.matcher(name).matches() || name.equalsIgnoreCase(settings.host());
    }
}
