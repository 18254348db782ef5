"""The code that every Signoff function shares. Internal: none of it is a public interface."""
