#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <clespan/base/shared.hpp>

namespace clespan::detail {

/// A node of a search tree. Ordering by hash keeps the tree shallow without any balancing.
struct named_node : counted {
  std::string name;
  std::size_t hash = 0;
  shared<named_node> lower;
  shared<named_node> higher;
};

/// The node of that name under `root`, which `make` provides if there is none. Null if neither.
CLESPAN_HOST_CONTROL inline named_node* find_node(shared<named_node>& root, std::string_view name,
                                                  shared<named_node> (*make)()) {
  const std::size_t hash = std::hash<std::string_view>()(name);
  shared<named_node>* place = &root;
  for (named_node* node = root.get(); node != nullptr; node = place->get()) {
    if (node->hash == hash && std::string_view(node->name) == name) return node;
    place = hash < node->hash ? &node->lower : &node->higher;
  }
  if (make == nullptr) return nullptr;
  const shared<named_node> added = make();
  added->name.append(name.data(), name.size());
  added->hash = hash;
  *place = added;
  return place->get();
}

/// Values by name, which never move or go: far cheaper to compile than std::map.
template <class Value>
class name_table {
 public:
  /// Adds a default value if the name is new.
  Value& operator[](std::string_view name) {
    return static_cast<node*>(find_node(root_, name, make_node))->value;
  }

  /// Null if there is no such name.
  [[nodiscard]] Value* find(std::string_view name) {
    named_node* const found = find_node(root_, name, nullptr);
    return found == nullptr ? nullptr : &static_cast<node*>(found)->value;
  }

 private:
  struct node : named_node {
    Value value{};
  };

  CLESPAN_HOST_CONTROL static shared<named_node> make_node() {
    return shared<named_node>(new node);
  }

  shared<named_node> root_;
};

}  // namespace clespan::detail
