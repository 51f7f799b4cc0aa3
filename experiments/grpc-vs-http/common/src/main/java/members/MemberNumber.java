package members;

import java.util.regex.Pattern;

public record MemberNumber(String digits) {
  private static final Pattern FORM = Pattern.compile("[0-9]{8}");

  public MemberNumber {
    if (!FORM.matcher(digits).matches()) {
      throw new MalformedException();
    }
  }

  public static final class MalformedException extends IllegalArgumentException {
    MalformedException() {
      super("A member number has eight digits.");
    }
  }
}
