package ethereum.ckzg4844;

/** A call was refused, or failed. The message is c-kzg's, and the cause, where there is one, says what exactly was wrong. */
public class CKZGException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kind of failure. */
    private final CKZGError error;

    /** The message without that kind. */
    private final String errorMessage;

    /** c-kzg's kinds of failure. */
    public enum CKZGError {
        /** Any other code. */
        UNKNOWN(0),
        /** The input is malformed. */
        C_KZG_BADARGS(1),
        /** The library or its device failed. */
        C_KZG_ERROR(2),
        /** Never thrown here. */
        C_KZG_MALLOC(3);

        /** The number in c-kzg's C interface. */
        public final int errorCode;

        CKZGError(int errorCode) {
            this.errorCode = errorCode;
        }

        /** Returns the kind with this number, or {@link #UNKNOWN}. */
        public static CKZGError fromErrorCode(int errorCode) {
            return errorCode >= 0 && errorCode < values().length ? values()[errorCode] : UNKNOWN;
        }
    }

    /** Appends the name of the code's kind to the message, in brackets. */
    public CKZGException(int errorCode, String errorMessage) {
        super(errorMessage + " (" + CKZGError.fromErrorCode(errorCode) + ")");
        error = CKZGError.fromErrorCode(errorCode);
        this.errorMessage = errorMessage;
    }

    /** Returns the kind of failure. */
    public CKZGError getError() {
        return error;
    }

    /** Returns the message without that kind. */
    public String getErrorMessage() {
        return errorMessage;
    }
}
