package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Quantisation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A .safetensors or .npy file, told apart by its content. Integers are taken as they are, and floats only under a stated {@link Quantisation}. Each
 * call maps the file anew, and reads one tensor of it, so a model need not fit on the heap. A refusal names the file. Immutable.
 */
public final class TensorFile {
    private final InputFile file;
    private final @Nullable Quantisation quantisation;

    private TensorFile(InputFile file, @Nullable Quantisation quantisation) {
        this.file = file;
        this.quantisation = quantisation;
    }

    /** Returns the tensors of a file, which is not read yet. */
    public static TensorFile of(InputFile file) {
        return new TensorFile(file.secret(), null);
    }

    /** Returns the same file, with a rule for its floats. */
    public TensorFile quantised(Quantisation rule) {
        return new TensorFile(file, rule);
    }

    /** Returns the names of the tensors, in order. That of a .npy has none. */
    public List<String> names() {
        return file.mapped(content -> NpyLayout.starts(content) ? List.of() : new SafetensorsLayout(content).names());
    }

    /**
     * Returns the only tensor of the file.
     *
     * @throws InvalidInputException if it has several or is malformed, or an entry does not fit
     */
    public HostTensor read() {
        return file.mapped(content -> {
            if (NpyLayout.starts(content)) {
                return NpyLayout.tensorOf(content).read(quantisation);
            }
            SafetensorsLayout layout = new SafetensorsLayout(content);
            if (layout.names().size() != 1) {
                throw new InvalidInputException("it has " + layout.names().size() + " tensors; name one");
            }
            return layout.tensor(layout.names().getFirst()).read(quantisation);
        });
    }

    /**
     * Returns a tensor of a .safetensors file.
     *
     * @throws InvalidInputException if it has none of that name or is malformed, or an entry does not fit
     */
    public HostTensor read(String name) {
        return file.mapped(content -> {
            if (NpyLayout.starts(content)) {
                throw new InvalidInputException("the tensor of a .npy has no name");
            }
            StoredTensor tensor = new SafetensorsLayout(content).tensor(name);
            try {
                return tensor.read(quantisation);
            } catch (InvalidInputException e) {
                throw new InvalidInputException("the tensor " + Numbers.quoted(name) + ": " + e.getMessage());
            }
        });
    }
}
