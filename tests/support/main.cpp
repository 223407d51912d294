#define BOOST_TEST_MODULE helipad
#include <boost/test/unit_test.hpp>
