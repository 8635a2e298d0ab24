"""From an ERP export, as a shop saves it, to rows that can be trusted."""
