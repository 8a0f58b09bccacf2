#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clespan/base/error.hpp>

namespace clespan {

/// Named columns of numbers or of text, all of one length, on the host. A missing number is NaN,
/// and a missing text is empty. Asking for a column that is not there, or is of the other kind,
/// throws argument_error.
class table {
 public:
  [[nodiscard]] std::size_t rows() const { return columns_.empty() ? 0 : columns_.front().size(); }
  /// In the order of the columns.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  [[nodiscard]] bool is_text(std::string_view name) const { return at(name).is_text; }

  /// A column's cells, which last until the table changes.
  [[nodiscard]] std::span<const double> numbers(std::string_view name) const&;
  [[nodiscard]] std::span<const std::string> text(std::string_view name) const&;
  /// Of a temporary table, a copy.
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const&&;
  [[nodiscard]] std::vector<std::string> text(std::string_view name) const&&;

  /// Adds a last column. Throws argument_error if the name is taken, and shape_error for another
  /// length.
  table& add(std::string_view name, std::vector<double> values);
  table& add_text(std::string_view name, std::vector<std::string> values);
  /// Adds a first column with one value in every row, such as the name of the image's file.
  table& tag(std::string_view name, std::string_view value);
  table& tag(std::string_view name, double value);

  /// Those columns, in that order.
  [[nodiscard]] table select(const std::vector<std::string>& names) const;

  /// The rows whose number in a column is from `least` to `greatest`, both included.
  [[nodiscard]] table filter(std::string_view name, double least, double greatest) const;
  /// The rows for whose index `keeps` is true.
  template <class Predicate>
  [[nodiscard]] table filter(const Predicate& keeps) const {
    std::vector<std::size_t> kept;
    for (std::size_t row = 0; row < rows(); ++row) {
      if (keeps(row)) kept.push_back(row);
    }
    return rows_at(kept);
  }

  /// Each of these rows, followed by the cells of the row of `other` that has the same `keys`, or
  /// by missing ones. Throws argument_error if two rows of `other` have the same keys, or if both
  /// tables have a further column of one name.
  [[nodiscard]] table join(const table& other,
                           const std::vector<std::string>& keys = {"label"}) const;

  /// Adds the rows of another table. Where either lacks a column, its cells are missing. Throws
  /// argument_error, and changes nothing, if a column has numbers in one and text in the other.
  table& append(const table& other);

 private:
  struct column {
    std::string name;
    bool is_text = false;
    std::vector<double> numbers{};
    std::vector<std::string> texts{};

    [[nodiscard]] std::size_t size() const { return is_text ? texts.size() : numbers.size(); }
    /// Past the end, a cell is missing.
    [[nodiscard]] column cells_at(const std::vector<std::size_t>& rows) const;
    void pad_to(std::size_t rows);
  };

  [[nodiscard]] const column* find(std::string_view name) const;
  [[nodiscard]] const column& at(std::string_view name) const;
  [[nodiscard]] const column& at(std::string_view name, bool is_text) const;
  [[nodiscard]] table rows_at(const std::vector<std::size_t>& rows) const;
  /// For each row, a text that only rows with the same keys share.
  [[nodiscard]] std::vector<std::string> keys_of_rows(const std::vector<std::string>& keys) const;
  table& insert(column added, std::size_t place);

  std::vector<column> columns_;
};

}  // namespace clespan

#if CLESPAN_WITH_BODIES
#include <clespan/base/impl/table.ipp>
#endif
